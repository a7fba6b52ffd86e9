id: from-page
language: JavaScript
# A name of the page, or a plain chain of members that starts with one.
rule:
  any:
    - matches: page-global
    - {kind: member_expression, has: {stopBy: end, matches: page-global}}
