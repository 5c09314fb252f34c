"""The pipelines that need no labels: loading them, and building them again."""
