culprit_layer(gpu PUBLIC culprit::base PRIVATE ${CMAKE_DL_LIBS})
