# A variable in which the file has kept the answer to whether there is CUDA.
id: cuda-flag
language: python
rule:
  any: [{kind: identifier}, {kind: attribute}]
  pattern: $FLAG
  inside:
    stopBy: end
    kind: module
    # This is asked for every name in a condition, so it searches for plain words, and only where they are.
    regex: &question 'cuda\.is_available|cuda\.device_count|is_nvidia|\.is_cuda'
    has:
      stopBy: {not: {regex: *question}}
      kind: assignment
      all:
        - has: {field: right, regex: '^(not |bool\()?[\w.]*(cuda\.(is_available|device_count)\(|is_nvidia\(|\.is_cuda\b)'}
        - has: {field: left, pattern: $FLAG}
