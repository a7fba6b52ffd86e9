"""Standing in for the weights that a pack loads or downloads by itself. adr/0018 has the reasons."""
