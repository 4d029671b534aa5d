mod closed_forms;
mod diagnostics;
