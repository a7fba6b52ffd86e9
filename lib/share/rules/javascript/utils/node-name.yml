id: node-name
language: JavaScript
rule:
  regex: '^(\w+\??\.)*(name|comfyClass|type)$'
