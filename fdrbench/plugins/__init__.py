"""What a linker or a synthesiser must do, and how one is found."""
