id: window
language: JavaScript
rule:
  all: [regex: '^(window|globalThis|self)$', matches: page-global]
