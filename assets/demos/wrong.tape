Output assets/demos/wrong.gif
Source assets/demos/look.tape

Hide
Type "mib-tui --set dispersion=4 --set alpha=1 --view coverage"
Enter
Wait+Screen /✓/
Down
Show
Sleep 4s

# Temper until the intervals cover.
Left@350ms 15
Sleep 4s
