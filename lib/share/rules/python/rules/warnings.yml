id: abs-paths
language: python
message: this path exists on one machine only; build it from folder_paths or __file__
rule:
  kind: string
  regex: '^[a-zA-Z]*["'']+(/(home|Users|root|mnt|media|workspace|content|Volumes)/\w|[A-Za-z]:(\\+|/)\w)'
  not:
    any:
      - regex: '(?i)^[a-z]*["'']+c:[\\/]+(windows|program ?files|programdata)'
      - inside: {kind: expression_statement}
      - inside: {kind: comparison_operator}
      - inside: {kind: pair, has: {field: key, regex: 'placeholder|tooltip'}}
      - inside: {kind: keyword_argument, regex: '^(placeholder|tooltip|help)\b'}
---
id: sys-path
language: python
message: sys.path is shared with every other pack, whose modules this can hide; use relative imports
ignores: [install.py]
rule:
  regex: '^sys\.path'
  any:
    - {kind: call, has: {field: function, regex: '^sys\.path\.(append|insert|extend)$'}}
    - {kind: assignment, has: {field: left, regex: '^sys\.path(\[.*\])?$'}}
    - {kind: augmented_assignment, has: {field: left, regex: '^sys\.path$'}}
