/// What each key does, for the help screen and the manual.
package let topKeys: KeyValuePairs<String, String> = [
    "↑ ↓, `j` `k`, Page Up, Page Down, Home, End": "Move",
    "Enter, →": "Open a feed's items, or an item's detail",
    "Esc, ←": "Clear the search and filter, or go back",
    "`/`": "Search as you type",
    "`f`": "Filter the items, as `get --where` does",
    "`s`, `S`": "Sort by the next column; reverse the order",
    "`e`": "Hide or show the alerts and events",
    "`r`, `p`": "Refresh; pause or resume",
    "`?`": "Show these keys",
    "`q`, Ctrl-C": "Quit",
]
