package link

// APIGuide describes the API to people.
const APIGuide = "/api"
