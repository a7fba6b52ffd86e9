# Listeners that hear what is meant for others.
id: document-level-listener
language: JavaScript
message: this listens for $EVENT on the whole page; listen on the pack's own element, or register a keybinding
rule:
  pattern: $TARGET.addEventListener($EVENT, $HANDLER $$$)
  # A drag has to follow the pointer out of its element, and then lets go.
  not:
    all:
      - has: {field: arguments, regex: '^\(\s*.(mouse|pointer|touch)(move|up|end|cancel)'}
      - any:
          - has: {field: arguments, has: {kind: object, regex: '\b(once|signal)\b'}}
          - inside:
              stopBy: end
              kind: program
              has: {stopBy: end, pattern: $_SAME.removeEventListener($EVENT $$$)}
constraints:
  EVENT:
    regex: '^.(key\w+|(mouse|pointer|touch|drag)[a-z]*|drop|click|dblclick|auxclick|contextmenu|wheel|paste|copy|cut|input|change|focusin|focusout).$'
    kind: string
  TARGET:
    all: [regex: '^(window|globalThis|(window\.)?document(\.body|\.documentElement)?)$', matches: from-page]
---
id: document-level-listener.assigned
language: JavaScript
message: $TARGET replaces the whole page's handler; listen on the pack's own element
rule:
  kind: assignment_expression
  not: {has: {field: right, kind: "null"}}
  has:
    field: left
    all:
      - regex: '^(window|globalThis|document(\.body|\.documentElement)?)\.on[a-z]+$'
      - not: {regex: onmessage$}
      - pattern: $TARGET
      - matches: from-page
---
id: unguarded-message-listener
language: JavaScript
message: this takes messages from every frame of every pack; compare event.source with the pack's own frame
rule:
  any:
    - pattern: $TARGET.addEventListener("message", $LISTENER $$$)
    - pattern: $TARGET.addEventListener('message', $LISTENER $$$)
    - pattern: $TARGET.onmessage = $LISTENER
constraints:
  TARGET: {matches: window}
  LISTENER: {matches: heedless-handler}
---
id: foreign-node-hook
language: JavaScript
message: this changes the nodes of every pack; first check that the node is one of the pack's own
utils:
  # Something that replaces a method of $NODE, or hands its prototype to a helper.
  node-patch:
    any:
      - pattern: $NODE.prototype.$_METHOD = $_VALUE
      - {pattern: $NODE.$_METHOD = $_VALUE, has: {field: right, matches: function}}
      - pattern: $_HELPER($NODE.prototype, $_METHOD, $$$)
rule:
  kind: expression_statement
  all:
    - inside: {kind: statement_block, inside: {matches: {node-hook: {FIRST: {pattern: $NODE}}}}}
    - has: {matches: node-patch}
    - not:
        follows:
          stopBy: end
          any: [kind: if_statement, kind: switch_statement]
          has: {stopBy: {matches: function}, kind: return_statement}
---
# Whose node $TEXT names is for code to say.
id: foreign-node-hook.named
language: JavaScript
message: $TEXT is not one of the pack's nodes; leave it as it is, or offer a node of your own
utils:
  # Something that replaces a method of $NODE, or hands its prototype to a helper.
  node-patch:
    any:
      - pattern: $NODE.prototype.$_METHOD = $_VALUE
      - {pattern: $NODE.$_METHOD = $_VALUE, has: {field: right, matches: function}}
      - pattern: $_HELPER($NODE.prototype, $_METHOD, $$$)
  patches:
    any: [matches: node-patch, has: {stopBy: {matches: function}, matches: node-patch}]
  equal:
    any:
      - inside: {kind: binary_expression, all: [has: {field: operator, regex: '^===?$'}, has: {matches: node-name}]}
      - inside: {kind: array, inside: {inside: {kind: call_expression, regex: '\]\.includes\((\w+\??\.)*(name|comfyClass|type)\)$', not: {inside: {kind: unary_expression}}}}}
  unequal:
    inside: {kind: binary_expression, all: [has: {field: operator, regex: '^!==?$'}, has: {matches: node-name}]}
rule:
  kind: string
  all:
    - pattern: $TEXT
    - any: [matches: equal, matches: unequal, inside: {kind: switch_case}]
    - inside: {stopBy: {matches: function}, matches: {node-hook: {FIRST: {pattern: $NODE}}}}
    - any:
        - all:
            - matches: equal
            - inside:
                stopBy: {kind: statement_block}
                kind: parenthesized_expression
                inside: {kind: if_statement, has: {field: consequence, matches: patches}}
        - all:
            - matches: unequal
            - inside:
                stopBy: {kind: statement_block}
                kind: if_statement
                has: {field: consequence, regex: '^\{?\s*return\b'}
                precedes: {stopBy: end, kind: expression_statement, matches: patches}
        - inside: {kind: switch_case, matches: patches}
