"""What every result is shown with: charts, their drawing, and the templates of offline pages."""
