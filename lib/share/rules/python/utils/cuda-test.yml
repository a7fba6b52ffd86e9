# An expression that asks which device there is, or whether the model is being trained.
id: cuda-test
language: python
rule:
  any:
    - regex: '(?i)cuda|gpu|nvidia|rtx|nvvfx|tensorrt|triton|rocm|cpu|(\b|_)mps\b|is_available|device_count|device[._]type|\b(is_)?train(ing)?\b|\bdistributed\b'
    - matches: cuda-flag
    - {kind: not_operator, has: {matches: cuda-flag}}
    - {kind: boolean_operator, has: {matches: cuda-flag}}
