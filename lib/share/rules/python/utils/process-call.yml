# A call that runs a command.
id: process-call
language: python
rule:
  kind: call
  has:
    field: function
    regex: '^(os\.(system|popen)|(subprocess\.|sp\.)(run|call|check_call|check_output|Popen)|check_call|check_output|Popen)$'
