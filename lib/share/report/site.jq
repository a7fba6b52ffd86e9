# A site's index.html, from site.json with the results of each lane added. The page has no script.
# Text goes in only through @html.

def words: {fail: "Failed", error: "Error", blocked: "Not run", "stand-ins": "Passed on stand-ins", pass: "Passed",
  skipped: "Skipped"};
def signs: {fail: "✕", error: "!", blocked: "–", "stand-ins": "✓", pass: "✓", skipped: "–"};
def worst: . as $states | first((words | keys_unsorted[]) | select(IN($states[]))) // "skipped";
def joined: map(strings) | join(" · ");

# As the gallery's encodeURIComponent does, whatever the version of jq.
def fragment:
  @uri | gsub("%21"; "!") | gsub("%27"; "'") | gsub("%28"; "(") | gsub("%29"; ")") | gsub("%2A"; "*");

def entry_state:
  if .blocked or .status == "blocked" then "blocked"
  elif .on_stand_ins == true then "stand-ins"
  elif .status == "fail" and .fault != "pack" then "error"
  elif .status | IN("pass", "fail", "skipped") then .status
  else "error" end;

def judged: . + (
  if .problem then {state: "error", verdict: "Not merged", results: null}
  elif .outdated then {state: "error", verdict: "Out of date"}
  elif .results == null then {state: "error", verdict: "No results"}
  elif .results.success != true then .results | (
    if .fault == "pack" then {state: "fail", verdict: "Failed at \(.failed_level // "a workflow")"}
    elif .unfinished then {state: "error", verdict: "Unfinished"}
    else {state: "error", verdict: "Not tested in full"} end)
  elif .results.provenance.levels == [] then {state: "skipped", verdict: "Nothing to check"}
  elif .results.on_stand_ins == true then {state: "stand-ins", verdict: "Passed on stand-ins"}
  else {state: "pass", verdict: "Passed"} end);

def lane_heading:
  "<th scope=col>",
  if .results then @html "<a href=\"\(.path)/index.html\">\(.lane)</a>" else @html "\(.lane)" end,
  @html "<p class=\"outcome \(.state)\">\(.verdict)</p>",
  (.results | objects | (
    ([(.commit_hash | strings | .[:8]), (.comfyui_version | strings | "ComfyUI \(.)")] | joined),
    (.timestamp | strings | "\(.[:10]) \(.[11:16]) UTC")
  ) | @html "<p class=quiet>\(.)</p>"),
  "</th>";

def cell($lane; $kind):
  if . == null then "<td class=quiet>–</td>"
  else entry_state as $state
    | (if $kind == "workflows" then "#workflow/\(.name | fragment)" else "" end) as $view
    | @html "<td><a class=\"badge \(if $lane.outdated then "skipped" else $state end)\" href=\"\($lane.path)/index.html\($view)\""
      + @html " title=\"\(.error // "" | tostring | .[:300])\">"
      + (words[$state] | if $lane.outdated then "Earlier: \(ascii_downcase)" else . end) + "</a>"
      + (if .reason then @html " <span class=quiet>\(.reason)</span>" else "" end) + "</td>"
  end;

# Levels keep their order. Among workflows, failures come first.
def rows($kind; $title):
  . as $lanes
  | map(INDEX(.results[$kind][]?; .name)) as $columns
  | $columns | add | keys_unsorted
  | if $kind == "levels" then . else
      sort_by(. as $name | ([$columns[][$name] | objects | entry_state] | worst) as $state
        | [(words | keys_unsorted | index($state)), $name])
    end
  | select(length > 0)
  | "<tbody><tr class=group><th scope=rowgroup colspan=\($lanes | length + 1)>\($title)</th></tr>",
    (.[] as $name
      | @html "<tr><th scope=row>\($name)</th>",
        (range($lanes | length) as $i | $columns[$i][$name] | cell($lanes[$i]; $kind)),
        "</tr>"),
    "</tbody>";

def notes:
  .[] | (.problem // .outdated // .results.stopped) as $text | select($text)
  | @html "<div class=\"callout error\"><p><b>\(.lane):</b> \($text)</p></div>";

def branch:
  @html "<section><h2>\(.[0].branch // "No branch")</h2>",
  notes,
  "<div class=\"panel matrix\" tabindex=0><table><thead><tr><td></td>",
  (.[] | lane_heading),
  "</tr></thead>",
  rows("workflows"; "Workflows"),
  rows("levels"; "Levels"),
  "</table></div></section>";

.problems as $problems
| .lanes | map(judged)
| ([.[].results.pack.name | strings] | unique | join(", ") | if . == "" then "ct report" else . end) as $title
| (map(.state) + ($problems | map("error")) | worst) as $state
| "<!doctype html>",
  "<html lang=en><head><meta charset=utf-8>",
  "<meta name=viewport content=\"width=device-width, initial-scale=1\">",
  "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">",
  @html "<link rel=icon href=\"data:,\"><title>\($title)</title>",
  "<style>", $look, $tables, "</style></head><body><main>",
  "<header class=heading><span class=\"sign \($state)\" aria-hidden=true>\(signs[$state])</span>",
  @html "<div><h1>\($title)</h1><p class=\"verdict \($state)\">"
    + "\(map(select(.state | IN("pass", "stand-ins"))) | length) of \(length) lane\(if length == 1 then "" else "s" end) passed"
    + (if any(.state == "stand-ins") then ", with stand-ins, which prove that the code runs and not its results" else "" end)
    + (if $problems == [] then "" else ", and not every run could be read" end),
  "</p></div></header>",
  ($problems | select(. != [])
    | "<section>", (.[] | @html "<div class=\"callout error\"><p>\(.)</p></div>"), "</section>"),
  (group_by(.branch) | sort_by(.[0].branch | [(IN("main", "master") | not), . == null, .])[] | sort_by(.lane) | branch),
  "</main></body></html>"
