"""What users ask for: fly, check, replay, compare, studies, campaigns."""
