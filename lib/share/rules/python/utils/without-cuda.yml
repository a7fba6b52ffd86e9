# An if statement whose first branch is the very one that a machine without CUDA takes.
id: without-cuda
language: python
rule:
  kind: if_statement
  has:
    field: condition
    regex: '^not [\w.]*(cuda\.is_available\(\)|\.is_cuda)$|^[\w.]+\.device\.type\s*(==\s*.cpu.|!=\s*.cuda.)$'
