"""From stored predictions to whole reviews, each once, with their findings filed."""
