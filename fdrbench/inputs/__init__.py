"""From users' files to typed linking fields and labels."""
