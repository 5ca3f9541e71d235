mod built_in;
mod examples;
mod faulty_classifiers;
mod faulty_extractors;
mod layout;
mod loading;
mod support;
