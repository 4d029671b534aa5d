Output assets/demos/fit.gif
Source assets/demos/look.tape

Type "mib-tui fit assets/data/anes96.csv --model logistic --response vote --standardize"
Sleep 500ms
Enter
Wait
Sleep 5s

# How many observations would bring the risk below 0.001?
Type "mib-tui --data assets/data/anes96.csv --model logistic --response vote --standardize --loss renyi --show target=0.001"
Sleep 500ms
Enter
Wait+Screen@120s /✓/
Sleep 4s
Type "4"
Sleep 4s
