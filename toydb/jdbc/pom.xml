<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.miniwal</groupId>
    <artifactId>miniwal</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>miniwal-jdbc</artifactId>
  <description>JDBC URLs that open a database in the same JVM.</description>

  <properties>
    <miniwal.module>dev.miniwal.jdbc</miniwal.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.miniwal</groupId>
      <artifactId>miniwal-simdisk</artifactId>
    </dependency>
    <!-- The compiler warns without the annotations on pgjdbc's own classes. -->
    <dependency>
      <groupId>org.checkerframework</groupId>
      <artifactId>checker-qual</artifactId>
      <version>3.55.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
