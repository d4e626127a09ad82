"""From strings to the integer arrays that all signals share."""
