# The string "cuda" or "cuda:N", or a torch.device made of it.
id: cuda-name
language: python
rule:
  any:
    - {kind: string, regex: '^f?["'']cuda(:.*)?["'']$'}
    - {kind: call, regex: '^torch\.device\(\s*f?["'']cuda(:[^"'']*)?["'']\s*(,[^()]*)?\)$'}
