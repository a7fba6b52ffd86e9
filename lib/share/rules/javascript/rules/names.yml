# Names in a space that all packs share. Whether $TEXT is in the pack's namespace is for code to say.
id: unnamespaced-extension
language: JavaScript
message: the extension's name $TEXT
rule:
  kind: pair
  all:
    - has: {field: key, regex: '^.?name.?$'}
    - inside: {inside: {inside: {kind: call_expression, has: {field: function, regex: '\.registerExtension$'}}}}
    - has: {field: value, matches: {text: {LITERAL: {pattern: $TEXT}}}}
---
id: unnamespaced-custom-element
language: JavaScript
message: the element's name $TEXT
rule:
  kind: call_expression
  all:
    - has: {field: function, all: [regex: '^(window\.)?customElements\.define$', matches: from-page]}
    - has: {field: arguments, has: {nthChild: 1, matches: {text: {LITERAL: {pattern: $TEXT}}}}}
---
id: unprefixed-message-type
language: JavaScript
message: the message's type $TEXT
rule:
  kind: call_expression
  all:
    - has: {field: function, all: [regex: '^(window|(window\.)?(parent|top))\.postMessage$', matches: from-page]}
    - has:
        field: arguments
        has:
          nthChild: 1
          has: {kind: pair, all: [has: {field: key, regex: '^.?type.?$'}, has: {field: value, matches: {text: {LITERAL: {pattern: $TEXT}}}}]}
---
id: unprefixed-storage-key
language: JavaScript
message: the storage key $TEXT
rule:
  kind: call_expression
  all:
    - has: {field: function, all: [regex: '^(window\.)?(local|session)Storage\.(set|remove)Item$', matches: from-page]}
    - has: {field: arguments, has: {nthChild: 1, matches: {text: {LITERAL: {pattern: $TEXT}}}}}
---
id: unprefixed-broadcast-channel
language: JavaScript
message: the channel's name $TEXT
rule:
  kind: new_expression
  all:
    - has: {field: constructor, all: [regex: '^(window\.)?BroadcastChannel$', matches: from-page]}
    - has: {field: arguments, has: {nthChild: 1, matches: {text: {LITERAL: {pattern: $TEXT}}}}}
