# Code that runs when its file is imported.
id: at-import
language: python
rule:
  not:
    inside:
      stopBy: end
      any: [{kind: function_definition}, {kind: lambda}]
