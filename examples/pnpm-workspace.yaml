packages:
  - "packages/skills/*"
  - "packages/shared"
