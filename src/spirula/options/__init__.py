"""What a compile can be told: stages, targets and the one options record."""
