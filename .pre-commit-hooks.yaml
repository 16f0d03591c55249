- id: review
  name: review
  description: Review the staged change and its message, and stop at a must-fix.
  entry: review hook commit-msg
  language: golang
  stages: [commit-msg]
  always_run: true
  verbose: true
