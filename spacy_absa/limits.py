"""The largest input that is accepted. Each limit lies far above real reviews."""

# Characters in one text. This is spaCy's own `max_length`: about 170,000 words.
MAX_TEXT_LENGTH = 1_000_000
# One line of JSON Lines or plain text, or one row of a CSV file.
MAX_RECORD_BYTES = 32 * 2**20
# Lists and objects inside one another in one JSON record.
MAX_NESTING = 64
# An Excel workbook once unzipped. Past MAX_RECORD_BYTES it may also be no more than
# MAX_INFLATION times the size of the file; real ones are 5 to 20 times.
MAX_WORKBOOK_BYTES = 2**30
MAX_INFLATION = 100
# Excel's own limits. CSV files have the second one too.
MAX_SHEET_ROWS = 2**20
MAX_COLUMNS = 2**14
# Topics asked at once, and the characters of one with its description.
MAX_TOPICS = 2_000
MAX_TOPIC_LENGTH = 1_000
# Sentences in one file for a person to check.
MAX_SAMPLE = 10_000
