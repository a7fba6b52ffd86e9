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
---
id: autocast
language: python
message: autocast overrides the precision that ComfyUI chose; cast to the model's dtype
rule:
  kind: call
  regex: '^(torch\.)?((cuda|cpu)\.)?(amp\.)?autocast\('
  not: {has: {field: arguments, regex: 'enabled\s*=\s*False|^\(False\)$'}}
---
id: raw-layer
language: python
message: ComfyUI cannot cast or offload a raw $LAYER; use the one in comfy.ops
rule:
  kind: call
  regex: '^(torch\.)?nn\.'
  has:
    field: function
    pattern: $LAYER
    regex: '^(torch\.)?nn\.(Linear|Conv(Transpose)?[123]d|LayerNorm|GroupNorm|Embedding)$'
---
id: empty-cache
language: python
message: torch.cuda.empty_cache serves CUDA alone; use comfy.model_management.soft_empty_cache
rule:
  kind: call
  has: {field: function, regex: '^torch\.cuda\.empty_cache$'}
