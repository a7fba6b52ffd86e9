# A site's index.html, from site.json with the result and the results of each lane added. The page has no script.
# Text goes in only through @html.

.states as $states |

def rank: . as $state | $states | keys_unsorted | index($state);
def worst: min_by(rank) // "skipped";
def joined: map(strings) | join(" · ");

# As the gallery's encodeURIComponent does, whatever the version of jq.
def fragment:
  @uri | gsub("%21"; "!") | gsub("%27"; "'") | gsub("%28"; "(") | gsub("%29"; ")") | gsub("%2A"; "*");

def lane_heading:
  "<th scope=col>",
  if .results then @html "<a href=\"\(.path)/index.html\">\(.lane | split("_")[0])</a>" else @html "\(.lane)" end,
  @html "<p class=\"outcome \(.result.state)\">\(.result.text)</p>",
  (.results | objects | (
    ([(.commit_hash | strings | .[:8]), (.comfyui_version | strings | "ComfyUI \(.)")] | joined),
    (.provenance | objects | [(.frontend_version | strings | "frontend \(.)"), (.python_version | strings | "Python \(.)")]
      | joined | select(. != "")),
    (.timestamp | strings | "\(.[:10]) \(.[11:16]) UTC")
  ) | @html "<p class=quiet>\(.)</p>"),
  "</th>";

def cell($lane; $kind):
  if . == null then "<td class=quiet>–</td>"
  else (if $kind == "workflows" then "#workflow/\(.name | fragment)" else "" end) as $view
    | @html "<td><a class=\"badge \(if $lane.outdated then "skipped" else .state end)\" href=\"\($lane.path)/index.html\($view)\""
      + @html " title=\"\(.error // "" | tostring | .[:300])\">"
      + ($states[.state]["label"] | if $lane.outdated then "Earlier: \(ascii_downcase)" else . end) + "</a>"
      + (if .reason then @html " <span class=quiet>\(.reason)</span>" else "" end) + "</td>"
  end;

# Levels keep their order. Among workflows, failures come first.
def rows($kind; $title):
  . as $lanes
  | map(INDEX(.results[$kind][]?; .name)) as $columns
  | $columns | add | keys_unsorted
  | if $kind == "levels" then . else
      sort_by(. as $name | [([$columns[][$name] | objects | .state] | worst | rank), $name])
    end
  | select(length > 0)
  | "<tbody><tr class=group><th scope=rowgroup colspan=\($lanes | length + 1)>\($title)</th></tr>",
    (.[] as $name
      | @html "<tr><th scope=row>\($name)</th>",
        (range($lanes | length) as $i | $columns[$i][$name] | cell($lanes[$i]; $kind)),
        "</tr>"),
    "</tbody>";

def notes:
  .[] | select(.result.cause)
  | @html "<div class=\"callout \(.result.state)\"><p><b>\(.lane):</b> \(.result.text): \(.result.cause)</p></div>";

def branch:
  @html "<section><h2>\(.[0].branch // "No branch")</h2>",
  notes,
  "<div class=\"panel matrix\" tabindex=0><table><thead><tr><td></td>",
  (.[] | lane_heading),
  "</tr></thead>",
  rows("workflows"; "Workflows"),
  rows("levels"; "Levels"),
  "</table></div></section>";

def headline($state):
  map(select(.result.state == "partial")) as $partial
  | if $state == "partial" then
      ($partial | min_by(.results.executed_nodes | length)) as $least
      | $least.result.text + (if length > 1 then " on \($least.lane)" else "" end)
    else
      "\(map(select(.result.state | IN("pass", "stand-ins", "simulated"))) | length) of \(length) lane\(if length == 1 then "" else "s" end) passed"
      + (if $partial == [] then "" else ", \($partial | length) partly tested" end)
    end;

.problems as $problems
| .lanes
| ([.[].results.pack.name | strings] | unique | join(", ") | if . == "" then "ct report" else . end) as $title
| (map(.result.state) + ($problems | map("error")) | worst) as $state
| "<!doctype html>",
  "<html lang=en><head><meta charset=utf-8>",
  "<meta name=viewport content=\"width=device-width, initial-scale=1\">",
  "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">",
  @html "<link rel=icon href=\"data:,\"><title>\($title)</title>",
  "<style>", $look, $tables, "</style></head><body><main>",
  "<header class=heading><span class=\"sign \($state)\" aria-hidden=true>\($states[$state].sign)</span>",
  @html "<div><h1>\($title)</h1><p class=\"verdict \($state)\">\(headline($state))"
    + (if $problems == [] then "" else ", and not every run could be read" end),
  "</p>",
  (first(.[].result.unproved | strings) | @html "<p class=quiet>Unproved: \(.).</p>"),
  "</div></header>",
  ($problems | select(. != [])
    | "<section>", (.[] | @html "<div class=\"callout error\"><p>\(.)</p></div>"), "</section>"),
  (group_by(.branch) | sort_by(.[0].branch | [(IN("main", "master") | not), . == null, .])[] | sort_by(.lane) | branch),
  "</main></body></html>"
