# Changes to what the whole page shares.
id: global-write
language: JavaScript
message: $TARGET is a global, which every pack shares; keep it in a module and export it
rule:
  matches: assignment
  has:
    field: left
    pattern: $TARGET
    any: [kind: member_expression, kind: subscript_expression]
    not: {regex: '^\w+\.(location|on[a-z]+)$'}
    has: {field: object, matches: window}
---
id: global-write.defined
language: JavaScript
message: this defines a global, which every pack shares; keep it in a module and export it
rule:
  pattern: Object.$DEFINE($TARGET, $$$)
constraints:
  DEFINE: {regex: '^(assign|defineProperty|defineProperties)$'}
  TARGET: {matches: window}
---
id: shared-document-write
language: JavaScript
message: $TARGET belongs to the whole page; change only the pack's own elements
rule:
  matches: assignment
  has:
    field: left
    all:
      - regex: '^(window\.)?document\.(title|cookie|dir|body|(body|head|documentElement)(\.\w+)+)$'
      - not: {regex: '\.on[a-z]+$'}
      - pattern: $TARGET
      - matches: from-page
---
id: shared-document-write.called
language: JavaScript
message: $TARGET changes the whole page; change only the pack's own elements
rule:
  kind: call_expression
  has:
    field: function
    all:
      - regex: '^(window\.)?document\.(write|writeln|(body|documentElement)\.(setAttribute|replaceChildren|style\.setProperty|classList\.(add|remove|toggle|replace)))$'
      - pattern: $TARGET
      - matches: from-page
---
id: shared-object-monkeypatch
language: JavaScript
message: $TARGET is replaced for every pack; use a hook of app.registerExtension, or a subclass
utils:
  prototype:
    all:
      - regex: '^(window\.)?(LiteGraph(\.\w+)?|LGraph\w*|LLink|ContextMenu|Comfy(App|Api|Dialog)|Object|Array|String|Number|Function|Promise|Map|Set|Date|Node|Element|EventTarget|Document|HTML\w*Element|CanvasRenderingContext2D|WebSocket|XMLHttpRequest|Storage)\.prototype$'
      - matches: from-page
  callable:
    any:
      - matches: function
      - kind: class
      - pattern: $_FUNCTION.bind($$$)
      - all:
          - {kind: identifier, pattern: $NAME}
          - inside:
              stopBy: end
              has:
                any:
                  - {kind: function_declaration, has: {field: name, pattern: $NAME}}
                  - {kind: export_statement, has: {kind: function_declaration, has: {field: name, pattern: $NAME}}}
                  - kind: lexical_declaration
                    has: {all: [has: {field: name, pattern: $NAME}, has: {field: value, matches: function}]}
rule:
  matches: assignment
  any:
    - has: {field: left, pattern: $TARGET, has: {field: object, matches: prototype}}
    # Through a constant that names the prototype.
    - all:
        - has: {field: left, pattern: $TARGET, has: {field: object, kind: identifier, regex: '(?i)proto', pattern: $ALIAS}}
        - inside:
            stopBy: {matches: function}
            has:
              kind: lexical_declaration
              has: {all: [has: {field: name, pattern: $ALIAS}, has: {field: value, matches: prototype}]}
    - has:
        field: left
        all:
          - regex: '^(window\.)?(LiteGraph\.[A-Z]\w*|ComfyWidgets\.(STRING|INT|FLOAT|BOOLEAN|COMBO)|(console|JSON|Math)\.\w+)$'
          - pattern: $TARGET
          - matches: from-page
    # Setting the editor's state, such as app.canvas.node_over, patches nothing.
    - all:
        - has:
            field: left
            all:
              - regex: '^(window\.)?(LiteGraph|LGraph\w*|ComfyApp|Object|Array|Promise|document|navigator|history|api|app(\.(canvas|graph|api|ui|settings|dialog|menu|extensionManager))*)\.\w+$'
              - not: {regex: 'document\.on[a-z]+$'}
              - pattern: $TARGET
              - matches: from-page
        - has: {field: right, matches: callable}
---
id: shared-object-monkeypatch.defined
language: JavaScript
message: $TARGET is changed for every pack; use a hook of app.registerExtension, or a subclass
rule:
  pattern: Object.$DEFINE($TARGET, $$$)
constraints:
  DEFINE: {regex: '^(assign|defineProperty|defineProperties)$'}
  TARGET:
    all:
      - regex: '^(app|api|LiteGraph|(LiteGraph\.\w+|LGraph\w*|Object|Array|String|Element|HTML\w*Element)\.prototype)$'
      - matches: from-page
---
id: shared-dom-injection
language: JavaScript
message: this puts an element into the page's own layout; use addDOMWidget, a sidebar tab or a dialog of the frontend
utils:
  layout:
    any:
      - all:
          - regex: '^((window\.)?document\.(body|documentElement)|app\.(ui\.menuContainer|menu(\.\w+)*\.element|canvasContainer|canvasEl\.parent\w+|body(Top|Left|Right|Bottom)))$'
          - matches: from-page
      - kind: call_expression
        regex: '^document\.(querySelector|getElementById)\(.[.#]?(body|vue-app|graph-canvas(-container)?|comfy-menu|comfyui-(menu|body-\w+)|side-tool-bar-container).\)$'
        has: {field: function, matches: from-page}
  insertion:
    kind: call_expression
    all:
      - has:
          field: function
          all:
            - has: {field: property, regex: '^(append|appendChild|prepend|before|after|insertBefore|insertAdjacent\w+)$'}
            - has: {field: object, matches: layout}
  # A link to download through, or a field to copy from, is gone before anyone sees it.
  momentary:
    all:
      - pattern: $_PARENT.$_INSERT($ELEMENT)
      - inside:
          kind: expression_statement
          precedes:
            stopBy: end
            kind: expression_statement
            has: {any: [pattern: $ELEMENT.remove(), pattern: $ELEMENT.click(), pattern: $_FROM.removeChild($ELEMENT)]}
  invisible:
    all:
      - pattern: $_PARENT.$_INSERT($ELEMENT)
      - inside:
          stopBy: {matches: function}
          has:
            any: [kind: lexical_declaration, kind: variable_declaration]
            has:
              all:
                - has: {field: name, pattern: $ELEMENT}
                - has: {field: value, regex: '^document\.createElement\(.(script|style|link).\)$'}
rule:
  any:
    - all: [matches: insertion, not: {any: [matches: momentary, matches: invisible]}]
    - kind: pair
      all:
        - has: {field: key, regex: ^parent$}
        - has: {field: value, matches: layout}
        - inside: {inside: {inside: {kind: call_expression, regex: '^\$el\(', not: {regex: '^\$el\(\s*.(style|link|a|input)\W'}}}}
