"""From plates to climate, on hexes. After a world-builder's blog whose author we do not know.

Units are km, degrees C, mm a month and hex spacings. Constants suit 256x128, and `zoom` is the width over 256.
`season` is -1 in January, 0 at an equinox and 1 in July.
"""
