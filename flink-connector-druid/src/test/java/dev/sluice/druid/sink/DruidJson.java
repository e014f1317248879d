package dev.sluice.druid.sink;

import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.InjectableValues;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.druid.guice.IndexingServiceTuningConfigModule;
import org.apache.druid.jackson.DefaultObjectMapper;
import org.objenesis.ObjenesisStd;

/** Druid's JSON mapper, with empty instances for the values that a server would inject. */
public final class DruidJson {
    private DruidJson() {}

    public static ObjectMapper createMapper() {
        ObjectMapper mapper = new DefaultObjectMapper();
        mapper.registerModules(new IndexingServiceTuningConfigModule().getJacksonModules());
        return mapper.setInjectableValues(
                new InjectableValues() {
                    @Override
                    public Object findInjectableValue(
                            Object id,
                            DeserializationContext context,
                            BeanProperty property,
                            Object bean) {
                        Class<?> type = property.getType().getRawClass();
                        if (type == ObjectMapper.class) {
                            return mapper;
                        }
                        return type.isInterface() ? null : new ObjenesisStd().newInstance(type);
                    }
                });
    }
}
