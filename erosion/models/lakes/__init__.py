"""Weather, lakes and streams. After the hydrology notes of a settlement game whose author we do not know."""
