# Shared by the demos.
Set Shell bash
Set FontFamily "Noto Sans Mono, DejaVu Sans"
Set FontSize 16
Set LetterSpacing 0
Set Width 1060
Set Height 720
Set Padding 12
Set Framerate 20
Set TypingSpeed 25ms
Set CursorBlink false
Set Theme { "background": "#14161b", "foreground": "#d8dee9", "cursor": "#d8dee9" }
