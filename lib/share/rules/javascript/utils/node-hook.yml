id: node-hook
language: JavaScript
arguments: [FIRST]
# A function that the frontend calls for every node, or every type of node. FIRST is given its first parameter.
rule:
  matches: function
  any:
    - has: {field: name, regex: '^(beforeRegisterNodeDef|nodeCreated|loadedGraphNode)$'}
    - inside: {kind: pair, has: {field: key, regex: '^(beforeRegisterNodeDef|nodeCreated|loadedGraphNode)$'}}
  has: {field: parameters, has: {kind: identifier, nthChild: 1, matches: FIRST}}
