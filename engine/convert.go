package engine

func convertAll[A, B any](items []A, convert func(A) B) []B {
	var converted []B
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func convertValues[A, B any](items map[string]A, convert func(A) B) map[string]B {
	if items == nil {
		return nil
	}
	converted := make(map[string]B, len(items))
	for key, item := range items {
		converted[key] = convert(item)
	}
	return converted
}
