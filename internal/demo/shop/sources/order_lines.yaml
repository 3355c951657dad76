# yaml-language-server: $schema=../.schemas/source.json
# Files in data/ need no definition. This one says that quantities are typed by hand, and so are text.
columns: {quantity: VARCHAR}
