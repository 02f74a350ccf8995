"""What every part needs: fields, files, links, seeds, errors and arrays."""
