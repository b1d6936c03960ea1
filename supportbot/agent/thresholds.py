"""Every figure on which the dialogue turns."""

# How likely an act must be.
SURE = 0.36
SURE_OF_REQUEST = 0.45  # one that staff will have to read
SURE_OF_CHANGE = 0.55  # guessing a change is worst
SURE_OF_DETAILS = 0.4  # but an address, a recipient or a fault has its spans as further evidence
SURE_BESIDE = 0.7  # a change or request beside another act, where it may be only that one's story
BEYOND_DOUBT = 0.9  # a change beside a phone or an address for which it has no use
ONE_REQUEST = 0.8  # a whole turn, for its doubtful parts to be more of the same
WORTH_ASKING = 0.35  # a doubtful change beside a sure act gets a button
MAY_BE_HURT = 0.25  # a fault that may have hurt someone is treated as if it had
MAY_BE_UNWANTED = 0.25  # a "yes" to a card that may be a "no" ends the card
IMPLIED = 0.2  # a story that may be a question about an order is answered as one
POSSIBLE = 0.1  # a chat model may propose a change that is this likely

# How likely a span must be.
SECOND_GOODS = 0.8  # beside surer goods, where it may be only a word of the story
SURE_POINTER = 0.97  # "another" and "first", which often point at no order
STRAY_GOODS = 0.3  # below this, goods say nothing about where a parcel goes or to whom

# How alike two names must be.
SAME_GOODS = 0.6
LIKELY_GOODS = 0.45  # enough where nothing else comes close, or the order is known
CLEAR_LEAD = 0.12  # over the next best
SAME_VARIANT = 0.42

MAX_DOUBTS = 1  # turns in a row that may get nowhere, before staff are fetched
MAX_OPTIONS = 3  # buttons when unsure
MAX_CHOICES = 6  # orders, items or variants offered at once
