- id: precept
  name: precept check
  description: Stop a commit that breaks the project's rules or decisions. Builds Precept with Cargo.
  entry: precept check --pre-commit --fail-on confirm
  language: rust
  require_serial: true
  always_run: true
- id: precept-system
  name: precept check
  description: The same, with the precept that is already on the PATH.
  entry: precept check --pre-commit --fail-on confirm
  language: system
  require_serial: true
  always_run: true
