<configuration>
  <!-- Otherwise HBase's client queries Hadoop 2 for the current user, which fails on Java 24 and later. -->
  <property>
    <name>hbase.use.dynamic.jars</name>
    <value>false</value>
  </property>
</configuration>
