# Writes RULE_PAGE("name", "text") to OUTPUT for each Markdown file in PAGES.
set(text "")
foreach(page IN LISTS PAGES)
  get_filename_component(rule "${page}" NAME_WE)
  file(READ "${page}" markdown)
  string(APPEND text "RULE_PAGE(\"${rule}\", R\"rule_page(${markdown})rule_page\")\n")
endforeach()
file(WRITE "${OUTPUT}" "${text}")
