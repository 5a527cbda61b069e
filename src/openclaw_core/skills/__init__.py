"""What a SKILL.md says, and whether its skill may be offered."""
