# A call that prints or logs.
id: output-call
language: python
rule:
  kind: call
  any:
    - has: {field: function, regex: '^(print|pprint|(tqdm\.)+write|sys\.std(out|err)\.write|warnings\.warn)$'}
    - has: {field: function, regex: '(?i)(^|[._])(log|logger|logging)\.(info|warn|warning|error|exception|critical|log)$'}
  not:
    has:
      field: arguments
      has: {kind: keyword_argument, regex: '^file\s*=', not: {regex: 'std(out|err)$'}}
