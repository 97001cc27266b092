FLAGS_apps/one_sided := -DGORY
