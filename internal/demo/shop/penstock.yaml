# yaml-language-server: $schema=.schemas/project.json
name: shop
variables:
  # Exports go to out/dev/ or out/prod/, so that trying things out never replaces a real report.
  stage: {type: string, default: dev}
  # The margin that each category should earn, as a percentage of its revenue.
  target_pct: {type: int, default: 45}
environments:
  dev: {}
  prod:
    variables: {stage: prod}
