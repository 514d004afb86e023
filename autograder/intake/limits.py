"""How much one submission may hold. docs/submissions.md states these for instructors."""

MB = 1_000_000

# Bytes as handed in, and again bytes unpacked from its zips. Saved plots make notebooks large.
UPLOAD_BYTES = 100 * MB
CODE_BYTES = 2 * MB
# Scripts, notebooks and zips.
FILES = 1_000
# Files and folders of any kind. A zipped virtualenv brings tens of thousands.
ENTRIES = 50_000
ZIP_LISTING_BYTES = 8 * MB
ZIP_DEPTH = 3
FOLDER_DEPTH = 32
CELLS = 10_000
# The data files that are laid beside the code when it runs.
ATTACHED_BYTES = 4 * MB
ATTACHED_FILES = 100
# Lists, tables and commas in a notebook's JSON, which bound the memory that it takes to read.
JSON_CONTAINERS = 2_000_000
JSON_ITEMS = 10_000_000
