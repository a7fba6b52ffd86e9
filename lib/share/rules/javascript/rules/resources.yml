# What a script brings into the page.
id: unresolvable-bare-import
language: JavaScript
message: a browser cannot resolve $SOURCE; ship the library and import it by its path
rule:
  kind: string
  pattern: $SOURCE
  not: {regex: '^.(\.{0,2}/|[a-z]+:)'}
  inside:
    any:
      - {any: [kind: import_statement, kind: export_statement], has: {field: source, pattern: $SOURCE}}
      - {kind: arguments, inside: {kind: call_expression, has: {field: function, kind: import}}}
---
id: unscoped-css-injection
language: JavaScript
message: this style sheet applies to the whole page; prefix its selectors, or put it in a shadow root
rule:
  any:
    - all:
        - pattern: document.head.$_APPEND($SHEET)
        - inside:
            stopBy: end
            has:
              any: [kind: lexical_declaration, kind: variable_declaration]
              has:
                all:
                  - has: {field: name, pattern: $SHEET}
                  - has: {field: value, regex: '^document\.createElement\(.(style|link).\)$'}
    - {kind: call_expression, regex: '(?s)^\$el\(\s*.(style|link)\W.*parent:\s*document\.'}
---
# Whether a selector in $TEXT reaches beyond the pack is for code to say.
id: global-css
language: JavaScript
message: $TEXT
rule:
  any:
    - all:
        - pattern: $SHEET.$CONTENT = $_CSS
        - has: {field: left, regex: '\.(textContent|innerHTML|innerText)$'}
        - inside:
            stopBy: end
            all:
              - has:
                  any: [kind: lexical_declaration, kind: variable_declaration]
                  has:
                    all:
                      - has: {field: name, pattern: $SHEET}
                      - has: {field: value, regex: '^document\.createElement\(.style.\)$'}
              - has:
                  kind: expression_statement
                  has: {any: [pattern: document.head.$_APPEND($SHEET), pattern: document.body.$_APPEND($SHEET)]}
        - has: {field: right, matches: {text: {LITERAL: {pattern: $TEXT}}}}
    - kind: pair
      all:
        - has: {field: key, regex: '^(textContent|innerHTML)$'}
        - inside: {inside: {inside: {kind: call_expression, regex: '(?s)^\$el\(\s*.style\W.*parent:\s*document\.'}}}
        - has: {field: value, matches: {text: {LITERAL: {pattern: $TEXT}}}}
